package extract

import (
	"errors"
	"slices"
	"strconv"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
)

// Two frameworks embed a store of values that refer to each other. Following
// the references makes the plain records that a page was drawn from.

var errExpands = errors.New("data refers to itself so often that it would be too large")

// A budget counts the values made by following references.
type budget int

func (b *budget) spend(v jsontree.Value) bool {
	s, _ := v.(jsontree.String)
	*b += budget(1 + len(s)/32)
	return *b <= page.MaxNodes
}

func (b budget) err() error {
	if b > page.MaxNodes {
		return errExpands
	}
	return nil
}

// groupByType turns Apollo's cache into a list for each __typename. References
// are followed one step, which is enough for author.name.
func groupByType(cache jsontree.Value) (jsontree.Value, error) {
	entries, _ := cache.(jsontree.Object)
	byKey := make(map[string]jsontree.Value, len(entries))
	for _, m := range entries {
		byKey[m.Key] = m.Value
	}
	var spent budget
	var link func(string, jsontree.Value) jsontree.Value
	link = func(_ string, v jsontree.Value) jsontree.Value {
		ref, _ := jsontree.Child(v, "__ref")
		if target, ok := byKey[jsontree.Text(ref)]; ok && spent.err() == nil {
			jsontree.Walk(target, func(_ string, v jsontree.Value) { spent.spend(v) })
			return target
		}
		return jsontree.Map(v, link)
	}
	groups, places := jsontree.Object{}, map[string]int{}
	for _, m := range entries {
		typename, ok := jsontree.Child(m.Value, "__typename")
		if !ok {
			continue
		}
		name := jsontree.Text(typename)
		if _, ok := places[name]; !ok {
			places[name], groups = len(groups), append(groups, jsontree.Member{Key: name, Value: jsontree.Array{}})
		}
		group := &groups[places[name]]
		group.Value = append(group.Value.(jsontree.Array), link("", m.Value))
	}
	return groups, spent.err()
}

// unflatten reads Nuxt's payload: a list whose first value is the root, and in
// which containers hold the indexes of their contents. A cycle ends in null.
func unflatten(flat jsontree.Value) (jsontree.Value, error) {
	values, ok := flat.(jsontree.Array)
	if !ok {
		return flat, nil
	}
	var spent budget
	var path []int
	var at func(string, jsontree.Value) jsontree.Value
	at = func(_ string, index jsontree.Value) jsontree.Value {
		number, _ := index.(jsontree.Number)
		i, err := strconv.Atoi(string(number))
		if !spent.spend(nil) || err != nil || i < 0 || i >= len(values) || len(path) == jsontree.MaxDepth ||
			slices.Contains(path, i) || !spent.spend(values[i]) {
			return nil
		}
		path = append(path, i)
		defer func() { path = path[:len(path)-1] }()
		list, _ := values[i].(jsontree.Array)
		if len(list) == 0 || jsontree.Kind(list[0]) != "string" {
			return jsontree.Map(values[i], at)
		}
		switch kind := jsontree.Text(list[0]); { // a tagged value, such as ["Reactive", 1] or ["Date", "…"]
		case kind == "Set" || kind == "Map" || len(list) != 2:
			return jsontree.Map(list[1:], at)
		case jsontree.Kind(list[1]) == "string":
			spent.spend(list[1])
			return list[1]
		}
		return at("", list[1])
	}
	root := at("", jsontree.Int(0))
	return root, spent.err()
}
