"""The floats that the recipes compute in."""

import torch

# Where the processor lacks bfloat16, PyTorch emulates it, many times slower than float32.
_HAS_BFLOAT16 = any(torch.cpu.get_capabilities().get(name) for name in ("avx512_bf16", "amx_bf16", "bf16"))
FAST_FLOAT = torch.bfloat16 if _HAS_BFLOAT16 else torch.float32


def fast_floats() -> torch.autocast:
    return torch.autocast("cpu", torch.bfloat16, enabled=_HAS_BFLOAT16)
