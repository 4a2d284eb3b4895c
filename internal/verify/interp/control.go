package interp

import "github.com/kerngen/kerngen/internal/ir"

// block runs the values of b. It returns the Break or Stop that ended it early, if any.
func (fr *frame) block(b *ir.Block) (exit *ir.Value) {
	for _, v := range b.Values {
		switch v.Op {
		case ir.OpLoop:
			exit = fr.loop(v)
		case ir.OpIf:
			exit = fr.branch(v)
		case ir.OpBreak, ir.OpStop:
			if fr.scalar(v.Args[0]) != 0 {
				exit = v
			}
		case ir.OpAssume:
			if index, length := fr.scalar(v.Args[0]), fr.scalar(v.Args[1]); uint64(index) >= uint64(length) {
				trap(v, "%d is not under %d, although the guard has passed", index, length)
			}
		case ir.OpCall:
			fr.callee(v)
		case ir.OpYield, ir.OpReturn, ir.OpPause, ir.OpBypass, ir.OpApart, ir.OpFlow, ir.OpDistinct, ir.OpUnchanged:
		default:
			fr.compute(v)
		}
		if exit != nil && b.Depth == 0 {
			panic(ErrDeclined)
		} else if exit != nil {
			return exit
		}
	}
	return nil
}

func (fr *frame) branch(v *ir.Value) (exit *ir.Value) {
	results := v.Args[1:]
	if fr.scalar(v.Args[0]) != 0 {
		if exit = fr.block(v.Body); exit != nil {
			return exit
		}
		results = v.Body.Last().Args
	}
	fr.results[v.ID] = fr.copies(results)
	return nil
}

// loop runs a loop, whose results are its params as they stand when it ends.
func (fr *frame) loop(v *ir.Value) (exit *ir.Value) {
	params, state := v.Body.Params, fr.copies(v.Args[1:])
	fr.results[v.ID] = state
	most := fr.iterations >> v.Body.Grain
	goesOn := func(n int64) bool { return state[0][0] < fr.scalar(v.Limit()) && (v != fr.root || n < most) }
	if v.Body.Role == ir.Parallel && fr.Share != nil {
		share := fr.Share(v, fr.scalar(v.Limit()))
		goesOn = func(n int64) bool {
			if n < int64(len(share)) {
				state[0][0] = share[n]
			}
			return n < int64(len(share))
		}
	}
	for n := int64(0); goesOn(n); n++ {
		for i, p := range params {
			copy(fr.of(p), state[i])
		}
		if v.Block.Depth == 0 {
			fr.Memory.commit()
		}
		switch exit = fr.block(v.Body); {
		case exit == nil:
		case exit.Op == ir.OpStop && v.Block.Depth == 0:
			fr.Stopped = true
			fr.Memory.undo() // the plain loop does this iteration from its start
			return nil
		case exit.Op == ir.OpBreak && exit.Left() == v:
			return nil
		default:
			return exit
		}
		for i, next := range v.Body.Last().Args {
			copy(state[i], fr.of(next))
		}
		if fr.Fuel--; fr.Fuel < 0 {
			panic(ErrOutOfFuel)
		}
	}
	return nil
}

func (fr *frame) callee(v *ir.Value) {
	var inputs []int64
	for _, arg := range v.Args {
		inputs = append(inputs, fr.scalar(arg))
	}
	call := fr.Launch
	if call == nil {
		call = func(args []int64) []int64 { return fr.call(fr.Callee, args, Unlimited) }
	}
	var results [][]int64
	for _, result := range call(inputs) {
		results = append(results, []int64{result})
	}
	fr.results[v.ID] = results
}
