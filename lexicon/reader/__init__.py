"""The trained reader: what a turn means for an effect."""

import os

# The libraries read these as they load. Unless told not to, onnxruntime stores a device id and sends telemetry.
os.environ.update(ORT_DISABLE_TELEMETRY="1", OPENBLAS_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1")
