//! The logic of the workbench page and the terminal game, with no HTTP and no terminal in it.
