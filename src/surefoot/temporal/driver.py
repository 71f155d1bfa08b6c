"""Carrying out a run's orders on a worker. Any part of it may be cut short, and done again by another."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from inspect import isawaitable
from typing import TYPE_CHECKING, Any

from surefoot.agent import Agent
from surefoot.core.errors import InputError, JournalError, ModelError, RunBusy
from surefoot.runtime import threads
from surefoot.runtime.order import Order
from surefoot.runtime.runs import Runs
from surefoot.runtime.secrets import Secrets

if TYPE_CHECKING:
    from surefoot.runtime.stores.postgres.orders import Orders, Posted

MakeDeps = Callable[[Mapping[str, Any]], Any]
log = logging.getLogger("surefoot.temporal")


class HandedBack(BaseException):
    """The run is left to another worker. The loop takes this for a cancellation, between two actions."""


class Driver:
    def __init__(
        self, agents: Mapping[str, Agent[Any, Any]], orders: "Orders", deps: MakeDeps | None
    ) -> None:
        self._agents, self._orders, self._deps, self._runs = agents, orders, deps, Runs(orders.store)

    async def drive(self, run_id: str, must_leave: Callable[[], bool]) -> str:
        """Returns the run's status when it has no order left. Raises `HandedBack` or `JournalError`."""
        status = "unchanged"
        while posted := await threads.call(partial(self._orders.first, run_id)):
            if must_leave():
                raise HandedBack
            try:
                status = await self._carry_out(posted, must_leave)
            except RunBusy:  # That has waited a while. A dead worker's lease will run out.
                continue
            except HandedBack:
                await threads.call(partial(self._orders.hand_back, posted))
                raise
            except JournalError:
                raise
            except (Exception, SystemExit) as error:  # Another try would end the same way.
                status, reason = "refused", self._describe(error, posted.agent)
                log.error("Run %s: %s", run_id, reason)
                await threads.call(partial(self._orders.refuse, posted, reason))
            else:
                log.info("Run %s (%s): %s.", run_id, posted.agent, status)
                await threads.call(partial(self._orders.finish, posted))
        return status

    async def _carry_out(self, posted: "Posted", must_leave: Callable[[], bool]) -> str:
        async def between_actions() -> None:
            if must_leave():
                raise HandedBack

        if not (agent := self._agents.get(posted.agent)):
            raise InputError(
                f'The workers have no agent "{posted.agent}". They have {", ".join(self._agents)}.'
            )
        order = replace(posted.order, deps=await self._deps_for(posted.order))
        journal = (await agent._launch(order, self._runs, caught_up=between_actions)).journal
        if journal.failure:
            raise journal.failure
        return journal.state.view().status

    async def _deps_for(self, order: Order) -> Any:
        if not self._deps:
            return None
        state = (await threads.call(partial(self._runs.read, order.run_id)))[1]
        meta = Secrets(self._runs.store.passwords).reveal(state.view().meta or order.meta or {}, order.run_id)
        deps = await threads.call(partial(self._deps, meta))
        return await deps if isawaitable(deps) else deps

    def _describe(self, error: BaseException, name: str) -> str:
        passwords = self._runs.store.passwords
        secrets = self._agents[name]._secrets(passwords) if name in self._agents else Secrets(passwords)
        is_ours = isinstance(error, InputError | ModelError)
        return str(secrets.scrub(str(error) if is_ours else f"{type(error).__name__}: {error}"))
