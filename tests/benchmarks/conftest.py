import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper, save


@pytest.fixture
def rival_file(tmp_path):
    """A detector whose probability is how little blue a pixel has, once dark pixels have spread by two."""
    nodes = [
        helper.make_node("Conv", ["x", "weights", "bias"], ["darkness"]),
        helper.make_node("MaxPool", ["darkness"], ["y"], kernel_shape=[5, 5], pads=[2] * 4),
    ]
    constants = {"weights": np.reshape([-0.5, 0, 0], (1, 3, 1, 1)), "bias": np.array([0.5])}
    graph = helper.make_graph(
        nodes,
        "darkness",
        [helper.make_tensor_value_info("x", TensorProto.FLOAT, [1, 3, "height", "width"])],
        [helper.make_tensor_value_info("y", TensorProto.FLOAT, [1, 1, "height", "width"])],
        [numpy_helper.from_array(value.astype(np.float32), name) for name, value in constants.items()],
    )
    save(helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 16)]), tmp_path / "rival.onnx")
    return tmp_path / "rival.onnx"
