#include "textflag.h"

TEXT ·Empty0(SB), NOSPLIT, $0-0
	RET

TEXT ·Empty1(SB), NOSPLIT, $0-8
	RET

TEXT ·Empty3(SB), NOSPLIT, $0-24
	RET

TEXT ·Empty5(SB), NOSPLIT, $0-40
	RET
