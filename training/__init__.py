"""Training the reader. Nothing here is installed."""

import lexicon.reader  # noqa: F401  it turns onnxruntime's telemetry off, which has to come before any import of it
