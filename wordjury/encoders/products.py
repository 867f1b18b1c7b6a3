"""Matrix products, which take nine tenths of a transformer's time on a CPU.

PyTorch gives those in single precision to MKL, which runs at half speed on AMD's processors.
oneDNN, which PyTorch also carries, is as exact and uses all that a processor has.
"""

import torch

_ONEDNN = torch.ops.mkldnn


class _PackedLinear(torch.nn.Linear):
    """Its weights are laid out for oneDNN at first use, so unused layers cost nothing."""

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        weight = self.weight
        if not weight.is_mkldnn:
            weight = torch.nn.Parameter(_ONEDNN._reorder_linear_weight(weight), requires_grad=False)
            self.weight = weight
        return _ONEDNN._linear_pointwise(states, weight, self.bias, "none", [], "")


def use_fast_products(model: torch.nn.Module) -> None:
    """For a model that is on its device, and will not be trained."""
    if not _has_onednn():
        return
    for module in model.modules():
        if type(module) is torch.nn.Linear and _is_single_on_cpu(module.weight):
            module.__class__ = _PackedLinear


def _has_onednn() -> bool:
    """These are the operators that PyTorch's compiler calls. Not every build has them."""
    operators = ("_reorder_linear_weight", "_linear_pointwise")
    is_x86 = torch.backends.cpu.get_cpu_capability().startswith("AVX")
    return is_x86 and all(hasattr(_ONEDNN, name) for name in operators)


def _is_single_on_cpu(weight: torch.Tensor) -> bool:
    return weight.is_cpu and weight.dtype == torch.float32
