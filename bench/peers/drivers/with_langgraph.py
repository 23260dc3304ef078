"""LangGraph's prebuilt tool-calling agent, which since version 1 is LangChain's create_agent."""
from langchain.agents import create_agent
from langchain.tools import tool
from langchain_openai import ChatOpenAI

import job
from file_tools import read_file, run_python, write_file

agent = create_agent(
    ChatOpenAI(model=job.MODEL, base_url=job.URL, api_key="none"),
    tools=[tool(function, parse_docstring=True) for function in (read_file, write_file, run_python)],
    system_prompt=job.INSTRUCTIONS,
)
state = agent.invoke({"messages": [{"role": "user", "content": job.PROMPT}]},
                     {"recursion_limit": 2 * job.MOST_STEPS + 1})
job.finish(state["messages"][-1].text)
