//! Internal to Spindle: the editor.
