import os

wsgi_app = "compliance_site.wsgi"
workers = int(os.environ.get("WEB_CONCURRENCY", "2"))
# With threads, a long upload is not taken for a hung process. Each thread keeps a database connection.
worker_class = "gthread"
threads = 4
# A wrong setting then stops the server with one line, rather than each process in turn.
preload_app = True
# There is no access log, because the paths of private links are secrets.
