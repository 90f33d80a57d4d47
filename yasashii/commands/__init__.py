"""One module a command. Each imports its stage inside `run`, so that --help stays quick."""
