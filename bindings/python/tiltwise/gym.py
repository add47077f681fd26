"""Gymnasium environments for any level. Importing this registers "tiltwise/Tilt-v0".

It needs the extra `gym`, which installs Gymnasium.
"""

import gymnasium

from ._env import Spec, TiltEnv
from ._vector import TiltVectorEnv

__all__ = ["TiltEnv", "TiltVectorEnv"]

TiltEnv.__module__ = TiltVectorEnv.__module__ = __name__

_ID = "tiltwise/Tilt-v0"
gymnasium.register(
    id=_ID,
    entry_point="tiltwise.gym:TiltEnv",
    vector_entry_point="tiltwise.gym:TiltVectorEnv",
)
# Each vector environment gets a copy of the registered spec.
gymnasium.registry[_ID] = Spec.of(gymnasium.registry[_ID])
