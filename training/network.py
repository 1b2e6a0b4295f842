"""A list of layers as a PyTorch module, and the loop that fits it."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import nn

from training.precision import FAST_FLOAT, fast_floats
from triglyph.adaptation.export import read_weights
from triglyph.runtime.layers import INPUT, PIXEL_CENTRE, PIXEL_SCALE, Layer
from triglyph.runtime.network import Network as StoredNetwork

CHECKPOINT_EVERY = 500
WARM_UP = 100
Schedule = Sequence[tuple[float, float]]  # shares of the steps, and of the peak rate; straight lines join them
USUAL_SCHEDULE = ((0.307, 1.0), (1.0, 0.01))
RESTART_RATE = 0.35  # the share of the usual rate at which a trained network goes on
_RESTART_NORM = 1.3  # of each output's kernel: about where that rate and the decay would settle it


class Network(nn.Module):
    def __init__(self, layers: Sequence[Layer]) -> None:
        super().__init__()
        self.layers, self.rate = layers, 1.0
        self.convolutions = nn.ModuleList(
            nn.Conv2d(it.inputs, it.outputs, it.kernel, it.stride, it.padding, bias=it is layers[-1]) for it in layers
        )
        self.norms = nn.ModuleList(nn.BatchNorm2d(layer.outputs, momentum=0.03) for layer in layers[:-1])
        self.to(memory_format=torch.channels_last)

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        """From (batch, height, width, planes) uint8 to (batch, channels, rows, columns) float."""
        values = {INPUT: (pixels.permute(0, 3, 1, 2).to(FAST_FLOAT) - PIXEL_CENTRE) / PIXEL_SCALE}
        with fast_floats():
            for layer, convolution, norm in zip(self.layers, self.convolutions, self.norms, strict=False):
                value = torch.relu(norm(convolution(values[layer.source])))
                if layer.skip:
                    value = nn.functional.interpolate(value, size=values[layer.skip].shape[2:]) + values[layer.skip]
                values[layer.name] = value
            return self.convolutions[-1](values[self.layers[-1].source]).float()

    @torch.no_grad()
    def start_from(self, stored: StoredNetwork, pixels: np.ndarray) -> None:
        """Take the weights of a network with the same layers. Its normalisation is unfolded on typical `pixels`."""
        weights = [tuple(map(torch.tensor, it)) for it in read_weights(stored.layers, stored.graph).values()]
        hooks, self.rate = [], RESTART_RATE
        for convolution, norm, (kernel, bias) in zip(self.convolutions, self.norms, weights, strict=False):
            gain = kernel.flatten(1).norm(dim=1).clamp(min=1e-6) / _RESTART_NORM
            convolution.weight.copy_(kernel / gain[:, None, None, None])

            def unfold(norm: nn.Module, inputs: tuple, gain: torch.Tensor = gain, bias: torch.Tensor = bias) -> None:
                variance, mean = torch.var_mean(inputs[0].float(), (0, 2, 3))
                values = (mean, variance, gain * (variance + norm.eps).sqrt(), gain * mean + bias)
                for part, value in zip(
                    (norm.running_mean, norm.running_var, norm.weight, norm.bias), values, strict=True
                ):
                    part.copy_(value)

            hooks.append(norm.register_forward_pre_hook(unfold))
        for part, value in zip(self.convolutions[-1].parameters(), weights[-1], strict=True):
            part.copy_(value)
        self.eval()(torch.from_numpy(pixels))
        self.train()
        for hook in hooks:
            hook.remove()

    def folded_weights(self) -> dict[str, tuple[np.ndarray, np.ndarray]]:
        """Each layer's kernel and bias, with its batch normalisation folded in."""
        folded = [
            nn.utils.fusion.fuse_conv_bn_eval(convolution, norm)
            for convolution, norm in zip(self.eval().convolutions, self.norms, strict=False)
        ]
        return {
            layer.name: (convolution.weight.detach().numpy().copy(), convolution.bias.detach().numpy().copy())
            for layer, convolution in zip(self.layers, [*folded, self.convolutions[-1]], strict=True)
        }


class Muon(torch.optim.Optimizer):
    """Momentum whose step is orthogonalised (Jordan et al., 2024), for convolution kernels."""

    def __init__(self, parameters: list[nn.Parameter], lr: float, decay: float) -> None:
        super().__init__(parameters, {"lr": lr, "decay": decay})

    @torch.no_grad()
    def step(self) -> None:
        group = self.param_groups[0]
        for kernel in group["params"]:
            momentum = self.state[kernel].setdefault("momentum", torch.zeros_like(kernel)).lerp_(kernel.grad, 0.08)
            update = kernel.grad.lerp(momentum, 0.92).flatten(1).to(FAST_FLOAT)
            update /= update.norm() + 1e-7
            for _ in range(4):
                gram = update @ update.T
                update = 3.4445 * update + (2.0315 * gram @ gram - 4.775 * gram) @ update
            kernel.mul_(1 - group["lr"] * group["decay"]).sub_(update.reshape(kernel.shape), alpha=group["lr"])


def fit(
    network: Network,
    batch_loss: Callable[[np.random.Generator], torch.Tensor],
    steps: int,
    checkpoint: Path,
    seed: int,
    stop: int | None = None,
    schedule: Schedule = USUAL_SCHEDULE,
) -> None:
    """Minimise the sum of `batch_loss`, pausing at `stop`. Each step has its own seed, so resuming changes nothing."""
    kernels = [convolution.weight for convolution in network.convolutions[1:-1]]
    others = [parameter for parameter in network.parameters() if all(parameter is not kernel for kernel in kernels)]
    optimisers = [Muon(kernels, 0.012, 0.03), torch.optim.AdamW(others, 0.003, (0.9, 0.99), weight_decay=0.01)]
    parts, peaks, done = [network, *optimisers], [network.rate * it.defaults["lr"] for it in optimisers], 0
    if checkpoint.exists():
        done, *states = torch.load(checkpoint, weights_only=True)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    losses, started = [], time.monotonic()
    for step in range(done + 1, (stop or steps) + 1):
        network.zero_grad()
        loss = batch_loss(np.random.default_rng([seed, step]))
        loss.sum().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        rate = min(step / WARM_UP, float(np.interp(step / steps, *np.transpose(schedule))))
        for optimiser, peak in zip(optimisers, peaks, strict=True):
            optimiser.param_groups[0]["lr"] = peak * rate
            optimiser.step()
        losses.append(loss.detach().numpy())
        if step % CHECKPOINT_EVERY == 0 or step in (stop, steps):
            torch.save([step, *(part.state_dict() for part in parts)], checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
            print(f"{step}/{steps} {time.monotonic() - started:.0f} s {np.mean(losses, axis=0).round(4)}", flush=True)
            losses = []
