import asyncio
import base64
import gc
import io
import time
import weakref

import numpy as np
import pytest
from PIL import Image

from helpers import Choice, Lab, LogSlider, Slider, Text, panel, picture
from helpers.lab import WIDGET_VIEW


def shrink(learning_rate=0.1, note="", pause=0.0, seed=0):
    w = 1.0 + seed
    for _ in range(60):
        if note == "fail":
            raise KeyError("<b>broken</b>")
        if note == "interrupt":
            raise KeyboardInterrupt
        time.sleep(pause)
        w -= learning_rate * w
        yield {"loss": w * w}


@picture(panel(xlim=(0, 60), ylim=(0, 1)))
def curve(run, axes):
    """A falling curve."""
    axes.plot(run["loss"], color="blue")
    return run.settings["note"]


def make_lab(experiment=shrink, **changes):
    arguments = {
        "goal": "Get <below> 1e-9.",
        "reached": lambda run: run.last["loss"] < 1e-9,
        "presets": {"too fast": {"learning_rate": 10}},
        "learning_rate": LogSlider(0.001, 10),
        "note": Text(),
        "pause": Slider(0, 0.1, 0.001),
    }
    return Lab(experiment, curve, **arguments | changes)


def press(lab, label):
    next(button for button in lab.buttons if button.description == label).click()


def pixels(lab):
    return np.asarray(Image.open(io.BytesIO(lab.image.value)))


async def settled(lab):
    await asyncio.sleep(0.02)
    async with asyncio.timeout(30):
        while not (lab.error or (lab.run.done and lab.run.settings == lab.settings)):
            await asyncio.sleep(0.005)


def test_a_slider_reruns_the_function_and_reports_the_goal():
    lab = make_lab()
    assert "Goal reached" not in lab.status.value
    lab.inputs["learning_rate"].value = 0.5
    assert lab.run["loss"][0] == pytest.approx(0.25)
    assert "Goal reached" in lab.status.value


def test_the_browser_snapping_a_slider_to_its_grid_changes_nothing():
    lab = make_lab(start={"learning_rate": 0.04})
    run = lab.run
    lab.inputs["learning_rate"].value = 10**-1.4
    assert lab.run is run and run.settings["learning_rate"] == 0.04


def test_buttons_reseed_preset_and_reset():
    lab = make_lab()
    press(lab, "new seed")
    assert lab.run.settings["seed"] == 1
    press(lab, "too fast")
    assert "diverged at update 7" in lab.status.value and lab.error is None
    press(lab, "reset")
    assert lab.run.settings == pytest.approx(lab.start)


def test_only_the_previous_run_stays_as_a_ghost_on_steady_axes():
    lab = make_lab()
    for rate in 0.01, 0.5, 0.02:
        lab.set(learning_rate=rate)
    with_ghost = pixels(lab)
    other = make_lab(start={"learning_rate": 0.5})
    other.set(learning_rate=0.02)
    assert np.array_equal(with_ghost, pixels(other))
    assert not np.array_equal(with_ghost, pixels(make_lab(start={"learning_rate": 0.02})))


def test_an_error_shows_in_the_panel_and_the_lab_recovers():
    lab = make_lab()
    lab.set(note="fail")
    assert isinstance(lab.error, KeyError) and "&lt;b&gt;broken" in lab.status.value
    lab.reset()
    assert lab.error is None and "finished" in lab.status.value


def test_an_error_in_the_first_run_stops_the_cell():
    with pytest.raises(KeyError):
        make_lab(start={"note": "fail"})


def test_users_text_stays_text():
    lab = make_lab()
    lab.set(note="<script> $x_{$")
    assert "&lt;script&gt; $x_{$" in lab.status.value
    assert lab._repr_mimebundle_()[0]["image/png"]


def test_output_holds_the_widget_and_a_described_still():
    lab = make_lab()
    data, metadata = lab._repr_mimebundle_()
    assert data[WIDGET_VIEW]["model_id"] == lab.widget.model_id
    assert Image.open(io.BytesIO(base64.b64decode(data["image/png"]))).height > len(pixels(lab))
    assert "A falling curve." in metadata["image/png"]["alt"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"width": Slider(1, 4)}, "no parameter 'width'"),
        ({"presets": {"odd": {"depth": 2}}}, "no setting 'depth'"),
        ({"presets": {"odd": {"learning_rate": 99}}}, "outside its control"),
        ({"note": Choice(["a", "b"])}, "outside its control"),
    ],
)
def test_a_wrong_declaration_is_named(changes, message):
    with pytest.raises(ValueError, match=message):
        make_lab(**changes)


def test_editing_the_function_changes_the_lab():
    notebook = {}
    source = "def train(learning_rate=0.1, note='', pause=0):\n    yield {{'loss': {}}}"
    exec(source.format(1), notebook)
    lab = make_lab(notebook["train"])
    exec(source.format(2), notebook)
    lab.reset()
    assert lab.run.last["loss"] == 2


def test_running_the_cell_again_retires_the_old_lab():
    old = make_lab()
    figure = weakref.ref(old._screen._figure)
    make_lab()
    old.inputs["learning_rate"].value = 0.5
    press(old, "reset")
    press(old, "stop")
    gc.collect()
    assert not hasattr(old, "run") and old.widget.comm is None and figure() is None


def test_stop_and_an_interrupt_end_the_run_and_leave_the_lab_usable():
    async def session():
        lab = make_lab()
        lab.set(pause=0.05)
        await asyncio.sleep(0.1)
        press(lab, "stop")
        async with asyncio.timeout(30):
            while "stopped" not in lab.status.value:
                await asyncio.sleep(0.01)
        steps = len(lab.run)
        await asyncio.sleep(0.2)
        assert len(lab.run) == steps < 60 and f"stopped after {steps} steps" in lab.status.value
        lab.reset(note="interrupt")
        async with asyncio.timeout(30):
            while "Interrupted" not in lab.status.value:
                await asyncio.sleep(0.01)
        lab.reset()
        await settled(lab)
        assert "finished" in lab.status.value

    asyncio.run(session())


def test_in_a_kernel_a_run_draws_as_it_goes_and_the_last_value_wins():
    async def session():
        lab = make_lab()
        frames = []
        lab.image.observe(lambda _: frames.append((lab.run, len(lab.run))), "value")
        lab.set(pause=0.1)
        while not frames:
            await asyncio.sleep(0.005)
        slow, drawn_at = frames[0]
        assert drawn_at < 60
        for rate in np.linspace(0.2, 0.5, 50):
            await asyncio.to_thread(lab.set, learning_rate=rate, pause=0)
        await settled(lab)
        assert lab.run["loss"][0] == pytest.approx(0.25) and frames[-1] == (lab.run, 60)
        assert not slow.done

    asyncio.run(session())
