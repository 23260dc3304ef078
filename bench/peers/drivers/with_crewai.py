"""A CrewAI crew of one agent, its fastest form."""
from crewai import LLM, Agent, Crew, Task
from crewai.tools import tool

import job
from file_tools import read_file, run_python, write_file

agent = Agent(
    role="Analyst",
    goal="Do the user's task correctly",
    backstory=job.INSTRUCTIONS,
    llm=LLM(model=job.MODEL, provider="openai", base_url=job.URL, api_key="none"),
    tools=[tool(function) for function in (read_file, write_file, run_python)],
    max_iter=job.MOST_STEPS,
)
task = Task(description=job.PROMPT, expected_output="What the task asks for.", agent=agent)
job.finish(Crew(agents=[agent], tasks=[task], tracing=False).kickoff().raw)
