"""The routes, by feature. The structs here are the public shapes."""
