import tempfile
from pathlib import Path

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import save_file

from helpers import checkpoints, devices
from helpers.checkpoints import SHIPPED, Checkpoint, fingerprint, new_run_folder
from helpers.devices import pick_device
from tools.lectures import definitions, lectures, sections


def small(vocabulary="ab"):
    return Checkpoint({"w": torch.arange(6.0).view(2, 3)}, vocabulary, {"width": 3}, fingerprint("ab"), 7, 2.5)


@given(st.text())
def test_a_checkpoint_comes_back_whole(vocabulary):
    with tempfile.TemporaryDirectory() as folder:
        saved = small(vocabulary)
        saved.save(Path(folder, "model.safetensors"))
        loaded = Checkpoint.load(Path(folder, "model.safetensors"))
        assert torch.equal(loaded.weights.pop("w"), saved.weights.pop("w")) and loaded == saved


def test_format_1_opens():
    """This file was written in format 1, and must open in every later release."""
    loaded = Checkpoint.load(Path(__file__).with_name("format_1.safetensors"))
    assert loaded.weights.pop("w").tolist() == [[0, 1, 2], [3, 4, 5]]
    assert loaded == Checkpoint({}, "ab", {"width": 3}, fingerprint("ab"), 7, 2.5)


def test_format_2_opens():
    """This file was written in format 2, and must open in every later release."""
    loaded = Checkpoint.load(Path(__file__).with_name("format_2.safetensors"))
    assert loaded.weights.pop("w").tolist() == [[0, 1, 2], [3, 4, 5]] and loaded.state.pop("mean").tolist() == [1, 1]
    assert loaded == Checkpoint({}, "ab", {"width": 3}, fingerprint("ab"), 7, 2.5, {"log": {"updates": 9}})


def test_nothing_is_overwritten():
    first, second = new_run_folder(), new_run_folder()
    assert first != second
    small().save(first / "model.safetensors")
    with pytest.raises(FileExistsError):
        small("xy").save(first / "model.safetensors")
    assert Checkpoint.load(first / "model.safetensors").vocabulary == "ab"


def test_damaged_foreign_and_newer_files_are_named(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(checkpoints, "FORMAT_VERSION", 99)
        small().save(tmp_path / "newer")
    (tmp_path / "damaged").write_bytes((tmp_path / "newer").read_bytes()[:-5])
    save_file({"w": torch.zeros(1)}, tmp_path / "foreign")
    for name, message in ("newer", "version 99"), ("damaged", "is damaged"), ("foreign", "not a checkpoint"):
        with pytest.raises(ValueError, match=message):
            Checkpoint.load(tmp_path / name)


@pytest.mark.parametrize("name", ["early", "middle", "late"])
def test_shipped_weights_score_what_they_say(name, nietzsche):
    lecture, path = definitions(sections(lectures("11")[0])[:6]), SHIPPED / f"nietzsche_{name}.safetensors"
    checkpoint = Checkpoint.load(path)
    assert checkpoint.text_sha256 == fingerprint(nietzsche)
    score = lecture["score"](lecture["restore"](path), lecture["validation_codes"])
    assert score == pytest.approx(checkpoint.validation_bits, abs=1e-3)


@pytest.mark.parametrize(
    ("cuda", "mps", "kind", "words"),
    [(True, True, "cuda", "Test Card"), (False, True, "mps", "MPS"), (False, False, "cpu", "the CPU")],
)
def test_device_order(cuda, mps, kind, words, monkeypatch, capsys):
    monkeypatch.setattr(devices, "cuda_works", lambda: cuda)
    monkeypatch.setattr(torch.cuda, "get_device_name", lambda: "Test Card")
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    assert pick_device().type == kind and words in capsys.readouterr().out


def test_an_unusable_card_gives_a_message_and_the_cpu(monkeypatch, capsys):
    def refuse(*_, **__):
        raise RuntimeError("no kernel image is available")

    monkeypatch.setattr(devices, "cuda_works", devices.cuda_works.__wrapped__)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "get_rng_state", refuse)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    assert pick_device().type == "cpu" and "cannot use it: no kernel image" in capsys.readouterr().err
    with pytest.raises(ValueError, match="no usable cuda"):
        devices.usable_device("cuda")


def test_the_training_loop_keeps_every_tensor_on_its_device(monkeypatch):
    """PyTorch's `meta` device refuses to mix with CPU tensors, as a GPU does, and needs no hardware."""
    lecture = definitions(sections(lectures("11")[0])[:6])
    item = torch.Tensor.item
    monkeypatch.setattr(torch.Tensor, "item", lambda tensor: 1.0 if tensor.is_meta else item(tensor))
    *_, last = lecture["train"](width=8, batch=2, window=4, updates=2, device="meta")
    assert all(parameter.is_meta and parameter.grad.is_meta for parameter in last["model"].parameters())
