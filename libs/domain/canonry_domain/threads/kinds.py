from typing import Literal

ThreadKind = Literal["promise", "debt", "question", "deed"]
ThreadState = Literal["open", "due", "closed"]
