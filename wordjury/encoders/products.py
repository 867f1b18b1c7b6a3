"""Matrix products, which take nine tenths of a transformer's time on a CPU.

PyTorch gives those in single precision to MKL, which runs at half speed on AMD's processors.
oneDNN, which PyTorch also carries, is as exact and uses all that a processor has.
"""

from functools import cached_property

import torch

_ONEDNN = torch.ops.mkldnn
# A packed copy of the weights saves a further tenth of the time. A large model has no room for one.
_MOST_PACKED_WEIGHTS = 400_000_000


class _FastLinear(torch.nn.Linear):
    packs: bool

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        weight = self._packed if self.packs else self.weight
        return _ONEDNN._linear_pointwise(states, weight, self.bias, "none", [], "")

    @cached_property
    def _packed(self) -> torch.Tensor:
        """Made at first use, so that the layers above the one asked for cost nothing."""
        return _ONEDNN._reorder_linear_weight(self.weight)


def use_fast_products(model: torch.nn.Module) -> None:
    """For a model that is on its device, and will not be trained."""
    if not _has_onednn():
        return
    layers = [one for one in model.modules() if _is_plain_linear(one)]
    packs = sum(layer.weight.numel() for layer in layers) <= _MOST_PACKED_WEIGHTS
    for layer in layers:
        layer.__class__, layer.packs = _FastLinear, packs


def _has_onednn() -> bool:
    """These are the operators that PyTorch's compiler calls. Not every build has them."""
    operators = ("_reorder_linear_weight", "_linear_pointwise")
    is_x86 = torch.backends.cpu.get_cpu_capability().startswith("AVX")
    return is_x86 and all(hasattr(_ONEDNN, name) for name in operators)


def _is_plain_linear(module: torch.nn.Module) -> bool:
    if type(module) is not torch.nn.Linear:
        return False
    return module.weight.is_cpu and module.weight.dtype == torch.float32
