"""One visitor's set-up, and the links, files and lessons that hold one."""
