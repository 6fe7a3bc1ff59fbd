//! Internal to Spindle: the window, input, GL renderer and audio output.
