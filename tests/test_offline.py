import os
import subprocess
import sys


def test_detecting_starts_no_telemetry_and_loads_no_opencv(tmp_path):
    """ONNX Runtime's uploader leaves a device id and a queue in the home folder. It stays off when `CI` is set."""
    program = "import sys, numpy, triglyph; triglyph.detect(numpy.zeros((8, 8))); sys.exit('cv2' in sys.modules)"
    subprocess.run([sys.executable, "-c", program], env={"HOME": str(tmp_path), "PATH": os.defpath}, check=True)
    assert not list(tmp_path.rglob("*onnxruntime*"))
