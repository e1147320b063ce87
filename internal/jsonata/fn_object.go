package jsonata

func (ev *evaluation) setMember(object *Object, member Member) {
	ev.work(1 + len(member.Key)/bytesPerWork)
	before := len(object.members)
	if object.set(member.Key, member.Value); len(object.members) > before {
		ev.charge(itemBytes + len(member.Key))
	}
}

func (ev *evaluation) merge(objects []Value) *Object {
	merged := &Object{}
	for _, object := range objects {
		for _, member := range members(object) {
			ev.setMember(merged, member)
		}
	}
	return merged
}

func fnMerge(ev *evaluation, args []Value) Value { return ev.merge(itemsOf(args[0])) }

func fnKeys(ev *evaluation, args []Value) Value {
	var keys []Value
	for _, member := range ev.merge(ev.appendLeaves(nil, args[0], 0)).members {
		keys = ev.push(keys, String(member.Key))
	}
	return newSequence(keys)
}

func fnLookup(ev *evaluation, args []Value) Value {
	if args[1] == nil {
		return nil
	}
	return ev.field(args[0], text(args[1]))
}

func fnSpread(ev *evaluation, args []Value) Value {
	spread := newSequence(nil)
	switch arg := args[0].(type) {
	case *Object:
	case *Array:
		if len(arg.Items()) > 0 {
			spread.flags = 0
		}
	default:
		return arg
	}
	for _, leaf := range ev.appendLeaves(nil, args[0], 0) {
		object, ok := leaf.(*Object)
		if !ok {
			spread.items = ev.push(spread.items, leaf)
			continue
		}
		for _, member := range object.Members() {
			ev.charge(itemBytes + len(member.Key))
			spread.items = ev.push(spread.items, NewObject(member))
		}
	}
	return spread
}

func fnEach(ev *evaluation, args []Value) Value {
	var results []Value
	for _, member := range members(args[0]) {
		if result := ev.callBack(args[1], member.Value, String(member.Key), args[0]); result != nil {
			results = ev.push(results, result)
		}
	}
	return newSequence(results)
}

func fnSift(ev *evaluation, args []Value) Value {
	if args[1] == nil {
		ev.fail("T0410", "$sift needs a function")
	}
	kept := &Object{}
	for _, member := range members(args[0]) {
		if ev.accepts(args[1], member.Value, String(member.Key), args[0]) {
			ev.setMember(kept, member)
		}
	}
	if len(kept.members) == 0 {
		return nil
	}
	return kept
}

func fnClone(ev *evaluation, args []Value) Value { return ev.clone(args[0], map[*Object]bool{}, 0) }
