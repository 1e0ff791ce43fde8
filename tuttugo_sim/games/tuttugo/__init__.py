from ...core.game import Game
from .rules import *
from .view import INTERFACE
from .policies import BUILT_IN
from .simulate import simulator
policy=INTERFACE.policy
GAME=Game("tuttugo","Tuttugo",TuttugoRules,INTERFACE,BUILT_IN,simulator,(),None)
