import atexit
import os
import shutil
import tempfile

# Never the developer's own installation.
os.environ["WELDWEB_HOME"] = tempfile.mkdtemp(prefix="weldweb-tests-")
for name in ("DATABASE_URL", "CELERY_BROKER_URL", "WELDWEB_S3_BUCKET", "WELDWEB_URL"):
    os.environ.pop(name, None)
atexit.register(shutil.rmtree, os.environ["WELDWEB_HOME"], ignore_errors=True)

from weldweb.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
DATABASES["default"]["TEST"] = {"NAME": HOME / "database" / "test.sqlite3"}  # noqa: F405
