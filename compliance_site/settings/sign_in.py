SIGN_IN_APPS: list[str] = []
SIGN_IN_MIDDLEWARE: list[str] = []
