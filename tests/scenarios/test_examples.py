"""The examples that ship, on a small model, which code does not need for them."""

import pytest
from sales import run_and_check
from scripted import SMALL


@pytest.mark.parametrize("example", ["sales-zh", "sales-en"])
def test_a_sales_example_matches_an_independent_calculation(workspace, example):
    workspace.model(llama=True, n_params=SMALL)
    run_and_check(workspace, example)
