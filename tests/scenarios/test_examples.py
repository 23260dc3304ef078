"""The examples that ship, on a small model that can only say no."""

import json

import pytest
from sales import run_and_check
from scripted import SMALL, say


@pytest.mark.parametrize("example", ["sales-zh", "sales-en"])
def test_a_sales_example_matches_an_independent_calculation(workspace, example):
    workspace.model(lambda body: say(json.dumps({str(item): "no" for item in range(1, 7)})),
                    llama=True, n_params=SMALL)
    run_and_check(workspace, example)
