from tests.git_server import git_server  # noqa: F401
