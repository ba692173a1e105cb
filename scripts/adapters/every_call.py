"""An alpha model that makes the data calls which its language model asks for, and shows it them.

The framework's personas make only two of the protocol's calls.
"""

import json

from hedge_fund.data import DataClient
from hedge_fund.llm import ChatLLM
from hedge_fund.models import Signal
from hedge_fund.signals import AlphaModel
from langchain_openai import ChatOpenAI
from pit_harness.adapters.ai_hedge_fund import from_alpha_models

llm = ChatLLM("MODEL", ChatOpenAI(model="MODEL"))


class EveryCall(AlphaModel):
    name, investment_approach = "every_call", "long_short"

    def predict(self, ticker: str, date: str, data_client: DataClient) -> Signal:
        assert isinstance(data_client, DataClient)
        offered = [name for name in vars(DataClient) if name.startswith("get_")]
        about = {"ticker": ticker, "date": date, "offered": offered}
        calls = json.loads(llm.complete("Choose calls.", json.dumps(about)))
        about["answers"] = {
            label: getattr(data_client, method)(ticker, *arguments)
            for label, (method, *arguments) in calls.items()
        }
        value = float(llm.complete("Give a view.", json.dumps(about, default=vars)))
        return Signal(model_name=self.name, ticker=ticker, date=date, value=value)


agent = from_alpha_models(EveryCall())
