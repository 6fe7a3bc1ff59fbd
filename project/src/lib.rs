//! Internal to Spindle: a project on disk, its edit operations and its undo history.
