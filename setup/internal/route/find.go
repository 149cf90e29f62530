package route

import "slices"

// Find returns the first part of r that has this key and value and is no input, or
// nil. The key of a segment is "".
func (r Route) Find(key, value string) *Part {
	for _, parts := range [][]Part{r.Segments, r.Query} {
		for i, p := range parts {
			if p.Key == key && p.Input == "" && p.Text() == value {
				return &parts[i]
			}
		}
	}
	return nil
}

// FindLast returns the part of r that holds a record's id, or nil. Of several with
// that value, it is the one whose key says so, or else the last.
func (r Route) FindLast(id string) *Part {
	holds := func(p Part) bool { return p.Input == "" && p.Text() == id }
	if i := slices.IndexFunc(r.Query, func(p Part) bool { return holds(p) && IsIDKey(p.Key) }); i >= 0 {
		return &r.Query[i]
	}
	for _, parts := range [][]Part{r.Segments, r.Query} {
		for i, p := range slices.Backward(parts) {
			if holds(p) {
				return &parts[i]
			}
		}
	}
	return nil
}

// ID returns the input of r that names the record itself, and not one that it lies within.
func (r Route) ID() Part {
	inputs := r.Inputs()
	return inputs[max(slices.IndexFunc(inputs, func(p Part) bool { return p.Input == "id" }), 0)]
}

// Pattern returns the address in which a list finds the value of one input of r:
// /projects/*/issues/{id}.
func (r Route) Pattern(input string) string {
	r = r.Without(func(p Part) bool { return p.Input != input })
	for i, p := range r.Segments {
		if p.Input != "" && p.Input != input {
			r.Segments[i] = Part{Value: "*"}
		}
	}
	return r.String()
}
