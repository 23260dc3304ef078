"""smolagents' CodeAgent, with its own prompt. Its code may import anything and open files."""
from smolagents import CodeAgent, LogLevel, OpenAIModel, tool

import job
from file_tools import read_file, write_file

agent = CodeAgent(
    model=OpenAIModel(model_id=job.MODEL, api_base=job.URL, api_key="none"),
    tools=[tool(read_file), tool(write_file)],
    instructions=job.INSTRUCTIONS,
    additional_authorized_imports=["*"],
    executor_kwargs={"additional_functions": {"open": open}, "timeout_seconds": 60},
    code_block_tags="markdown",  # small models write fences, whatever the prompt shows
    max_steps=job.MOST_STEPS,
    verbosity_level=LogLevel.OFF,
)
job.finish(agent.run(job.PROMPT))
