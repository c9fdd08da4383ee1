"""ragq: a knowledge base and exam service for one offline machine."""

import os

__version__ = "0.2.0"

# These libraries read the variables when imported, and would otherwise report usage.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
# Our matrices are small: a pool of spinning BLAS threads would only take cores from the models.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("LANCEDB_LOG", "error")
os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # its own keeps a heap for each thread
