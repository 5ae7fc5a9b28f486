"""Whatever a benchmark saves goes into a library of its own, never the developer's."""

import atexit
import os
import shutil
import tempfile

os.environ["REREAD_DATA_DIR"] = tempfile.mkdtemp(prefix="reread-library-")
atexit.register(shutil.rmtree, os.environ["REREAD_DATA_DIR"], ignore_errors=True)
