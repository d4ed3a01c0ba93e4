"""Every lab of every lecture, driven as a class would drive it after Run All."""

from itertools import islice, product

import pytest

from benchmarks import usual
from helpers import Lab, LogSlider, Slider
from tools.lectures import lectures, run_cell, sections

# One way to reach each lab's goal, in the order of the labs.
SOLUTIONS = {
    "00": [{"learning_rate": 0.4}],
    "01": [{"weight_1": -3, "weight_2": 3}, {"gain": 1.1, "angle": 8}, {"gain": 1.1}, {"patterns": 100, "flipped": 0}],
    "02": [{"learning_rate": 0.44}, {"learning_rate": 2}],
    "03": [{"learning_rate": 0.3, "init_scale": 0.3, "width": 4}, {"learning_rate": 0.5, "init_scale": 0.03}],
    "04": [{"learning_rate": 0.02, "init_scale": 5, "width": 80}],
    "05": [{"init_scale": 6}],
    "06": [
        {"optimiser": "momentum", "momentum": 0.8},
        {"init_scale": 2, "momentum": 0.9},
        {"optimiser": "Adam", "learning_rate": 0.015, "init_scale": 0.1},
    ],
    "07": [{"unit": "SwiGLU", "learning_rate": 0.1, "init_scale": 0.3}],
    "08": [{"first_number": 65535, "second_number": 1}, {"width": 4, "learning_rate": 0.1}],
    "09": [{"init_scale": 3}, {"remedy": "clipping", "learning_rate": 10}],
    "10": [
        {"cell": "LSTM", "learning_rate": 2, "init_scale": 0.5},
        {"cell": "GRU", "delay": 100, "gate_bias": 5},
    ],
    "11": [
        {"prompt": "The philosop", "temperature": 1},
        {"learning_rate": 0.04},
        {"sentence": "the consequences of the development of the individual"},
    ],
    "12": [{"input_size": 0.002}, {"learning_rate": 0.05}],
    "13": [{"learning_rate": 0.05}, {"digits": "1111112111111121"}],
}


def settings_to_try(lab):
    """Each control's extremes alone, every corner of the sliders together, and the presets."""
    sliders = {name: control for name, control in lab.controls.items() if isinstance(control, Slider)}
    alone = [{name: value} for name, control in lab.controls.items() for value in control.extremes()]
    corners = [dict(zip(sliders, ends)) for ends in product(*(slider.extremes() for slider in sliders.values()))]
    return [*alone, *corners, *lab.presets.values()]


def drive(lab, **settings):
    lab.reset(**settings)
    if lab.error:
        raise AssertionError(f"the lab failed at {settings}") from lab.error
    assert lab.run.done and lab.image.value[6:10] == b"JFIF"
    assert "<script>" not in lab.status.value


def can_reach_goal(lab, solution):
    """Rounding differs between machines, so a solution may take a few presses of "new seed"."""
    for seed in [{"seed": seed} for seed in range(6)] if "seed" in lab.start else [{}]:
        drive(lab, **solution, **seed)
        if lab.goal_reached:
            return True
    return False


@pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")
@pytest.mark.parametrize("path", lectures(), ids=lambda path: path.stem)
def test_labs(path, displayed, monkeypatch, tmp_path, capsys):
    # Without the corpus, so that lecture 11 also runs once from end to end on its stand-in.
    monkeypatch.setenv("NEURAL_LECTURES_DATA", str(tmp_path))
    number, namespace = path.name[:2], {"__name__": "__main__"}
    labs = [value for source in sum(sections(path), []) if isinstance(value := run_cell(source, namespace), Lab)]
    if number == "11":
        printed = capsys.readouterr().out
        assert "stand-in" in printed and "NEURAL_LECTURES_DATA" in printed

    for lab, solution in zip(labs, SOLUTIONS[number], strict=True):
        opening, opening_picture = lab.status.value, lab.image.value
        assert not lab.goal_reached, f"nothing is left to do in: {lab.goal}"
        drive(lab)
        assert lab.status.value == opening, "a later cell has changed this lab"
        pictures = {opening_picture}
        for settings in settings_to_try(lab):
            drive(lab, **settings)
            pictures.add(lab.image.value)
        assert len(pictures) > 2 * len(lab.controls), "the controls hardly change the picture"
        assert can_reach_goal(lab, solution), f"out of reach: {lab.goal}"

    for lab in labs:  # the benchmark's baseline must be the same experiment
        if (number, lab._experiment.__name__) in usual.IN_PYTORCH:
            calm = lab.start | ({"init_scale": 1} if "init_scale" in lab.start else {})  # chaos amplifies rounding
            ours, theirs = [
                [progress["loss"] for progress in islice(experiment(**calm), 20)]
                for experiment in (lab._experiment, usual.usual_experiment(namespace, number, lab))
            ]
            assert theirs == pytest.approx(ours, rel=1e-2)

    if number >= "02":
        log_sliders = [
            {lab.inputs[name].description for name, kind in lab.controls.items() if isinstance(kind, LogSlider)}
            for lab in labs
        ]
        assert {"learning rate", "init scale"} in log_sliders
