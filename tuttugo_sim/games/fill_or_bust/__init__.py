from ...core.game import Game
from .rules import *
from .view import INTERFACE
from .policies import BUILT_IN
from .simulate import simulator
policy=INTERFACE.policy
GAME=Game("fill-or-bust","Tuttugo",FillOrBustRules,INTERFACE,BUILT_IN,simulator,(),None)
