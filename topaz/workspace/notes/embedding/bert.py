"""BERT's forward pass in NumPy.

Most small sentence models are published as BERT weights in a safetensors file. The usual way to run one is PyTorch,
which is gigabytes to install, and the pass itself is a page.
"""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from threadpoolctl import ThreadpoolController

Floats = NDArray[np.float32]


def can_run(config: dict[str, Any]) -> bool:
    usual = {"hidden_act": "gelu", "position_embedding_type": "absolute"}
    return config.get("model_type") == "bert" and all(config.get(key, value) == value for key, value in usual.items())


class Bert:
    def __init__(self, weights: Path, config: dict[str, Any]) -> None:
        self._weights = {
            name.removeprefix("bert."): tensor.astype(np.float32, copy=False)
            for name, tensor in load_file(weights).items()
        }
        self._layers: int = config["num_hidden_layers"]
        self._heads: int = config["num_attention_heads"]
        self._epsilon: float = config.get("layer_norm_eps", 1e-12)
        self._thread_pools = ThreadpoolController()

    def __call__(self, ids: list[int]) -> Floats:
        """A row for each token."""
        # On products this small, BLAS's threads mostly wait for each other: four times as slow on a busy machine.
        with self._thread_pools.limit(limits=1, user_api="blas"):
            return self._forward(ids)

    def _forward(self, ids: list[int]) -> Floats:
        words, places, kinds = (
            self._weights[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")
        )
        states = self._normalised(words[ids] + places[: len(ids)] + kinds[0], "embeddings.LayerNorm")
        for number in range(self._layers):
            layer = f"encoder.layer.{number}."
            attended = self._dense(self._attention(states, layer), layer + "attention.output.dense")
            states = self._normalised(attended + states, layer + "attention.output.LayerNorm")
            widened = _gelu(self._dense(states, layer + "intermediate.dense"))
            states = self._normalised(self._dense(widened, layer + "output.dense") + states, layer + "output.LayerNorm")
        return states

    def _attention(self, states: Floats, layer: str) -> Floats:
        queries, keys, values = (
            self._dense(states, f"{layer}attention.self.{name}").reshape(len(states), self._heads, -1).swapaxes(0, 1)
            for name in ("query", "key", "value")
        )
        scores = (queries * queries.shape[-1] ** -0.5) @ keys.swapaxes(1, 2)
        shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
        mixed: Floats = (shares @ values) / shares.sum(axis=-1, keepdims=True)
        return mixed.swapaxes(0, 1).reshape(states.shape)

    def _dense(self, states: Floats, name: str) -> Floats:
        result: Floats = states @ self._weights[name + ".weight"].T
        result += self._weights[name + ".bias"]
        return result

    def _normalised(self, states: Floats, name: str) -> Floats:
        centred = states - states.mean(axis=-1, keepdims=True)
        centred /= np.sqrt(np.square(centred).mean(axis=-1, keepdims=True) + self._epsilon)
        result: Floats = centred * self._weights[name + ".weight"] + self._weights[name + ".bias"]
        return result


def _gelu(x: Floats) -> Floats:
    """The tanh form, since NumPy has no erf. They differ by less than 0.0005."""
    result: Floats = x * x
    result *= 0.7978845608 * 0.044715
    result += 0.7978845608
    result *= x
    np.tanh(result, out=result)
    result += 1
    result *= x
    result *= 0.5
    return result
