"""Real local models, on real prose. They download 0.65 GB once."""

import numpy as np
import pytest
from test_notes_embedding import embedded

from topaz.workspace.notes.embedding.choice import choose_model
from topaz.workspace.notes.embedding.model import EmbeddingError

pytestmark = pytest.mark.models


def model(**settings):
    return choose_model({"EMBED_PROVIDER": "local", **settings})


PROSE = [
    "Sourdough rises slowly because wild yeast and bacteria ferment the flour overnight.",
    "The central bank raised interest rates again, hoping to bring inflation under control.",
    "A telescope's mirror gathers the faint light of distant galaxies.",
]


def test_the_default_model_matches_across_languages():
    questions = ["Как испечь хлеб на закваске?", "물가 상승과 금리 인상", "observer les étoiles"]
    vectors = np.array(embedded(model(), PROSE + questions))
    assert (vectors[3:] @ vectors[:3].T).argmax(axis=1).tolist() == [0, 1, 2]


def test_numpy_and_onnx_agree_on_one_model_and_a_folder_serves_too(tmp_path):
    from huggingface_hub import hf_hub_download

    texts = [*PROSE, PROSE[0] + " It goes on." * 70 + PROSE[2] * 20]
    by_onnx = embedded(model(EMBED_MODEL="Xenova/all-MiniLM-L6-v2"), texts)
    assert np.dot(by_onnx[3], by_onnx[2]) > 0.3, "the end of a long text counts"

    with pytest.raises(EmbeddingError, match=r"no tokenizer\.json"):
        model(EMBED_MODEL=str(tmp_path)).embed(["x"])
    for name in ("config.json", "tokenizer.json", "model.safetensors"):
        (tmp_path / name).symlink_to(hf_hub_download("sentence-transformers/all-MiniLM-L6-v2", name))
    assert np.allclose(embedded(model(EMBED_MODEL=str(tmp_path)), texts), by_onnx, atol=1e-3)


def test_a_missing_folder_is_named():
    with pytest.raises(EmbeddingError, match="EMBED_MODEL"):
        model(EMBED_MODEL="/no/folder")
