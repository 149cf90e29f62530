package shape

import (
	"slices"
	"strings"

	"github.com/itda-go/itda/types/jsontree"
)

// A sample is a value that stands for many: only its keys and kinds mean anything,
// and a list holds at most one element. Where kinds differ, it has null.

const maxSampleDepth = 8

// A Sampler makes samples that are safe to store.
type Sampler struct {
	// Sent is set for the body of a request. A list's element then has every key
	// that any had, where an answer's has only those that all had. A lost key
	// costs a request an input, so keys count as data only on good evidence.
	Sent bool
	// IsName says whether a key may be kept, for what the caller knows of it.
	IsName func(key string) bool
	// StandIn returns what to keep of a scalar, which is depth levels down.
	StandIn func(key string, depth int, v jsontree.Value) jsontree.Value
}

// Sample returns a sample of v. An object whose keys are data is empty in it.
func (s Sampler) Sample(v jsontree.Value) jsontree.Value {
	return s.sample(place{values: []jsontree.Value{v}})
}

func (s Sampler) sample(p place) jsontree.Value {
	mayBeNull := !s.Sent && slices.Contains(p.values, nil)
	if len(kinds(p.values)) != 1 || mayBeNull {
		return nil
	}
	if objects := only[jsontree.Object](p.values); len(objects) > 0 {
		return s.sampleObjects(p, objects)
	}
	if lists := only[jsontree.Array](p.values); len(lists) > 0 {
		elements := p.elements(lists)
		if len(elements.values) == 0 || p.depth == maxSampleDepth {
			return jsontree.Array{}
		}
		return jsontree.Array{s.sample(elements)}
	}
	return s.StandIn(p.key, p.depth, Union(p.values...))
}

func (s Sampler) sampleObjects(p place, objects []jsontree.Object) jsontree.Object {
	sample := jsontree.Object{}
	keys := p.judgeKeys(objects)
	if p.depth == maxSampleDepth || keys == areData || keys == mayBeData && !s.Sent {
		return sample
	}
	for _, f := range gather(objects, ownName) {
		isName := s.IsName(f.key)
		if s.Sent && !isName {
			return jsontree.Object{} // what is left would be no whole request
		}
		inEveryAnswer := isName && !IsData(f.key) && len(f.values) >= len(objects)
		if s.Sent || inEveryAnswer {
			sample = append(sample, jsontree.Member{Key: f.key, Value: s.sample(p.member(f))})
		}
	}
	return sample
}

// Union returns the sample with the keys that any of samples has. It skips nulls.
func Union(samples ...jsontree.Value) jsontree.Value { return merge(samples, true) }

// Common returns the sample with the keys that all of samples have. It skips
// those that are null as a whole.
func Common(samples ...jsontree.Value) jsontree.Value { return merge(withoutNulls(samples), false) }

func withoutNulls(values []jsontree.Value) []jsontree.Value {
	return slices.DeleteFunc(slices.Clone(values), func(v jsontree.Value) bool { return v == nil })
}

func merge(samples []jsontree.Value, union bool) jsontree.Value {
	if union {
		samples = withoutNulls(samples)
	}
	if len(kinds(samples)) != 1 || slices.Contains(samples, nil) {
		return nil
	}
	switch samples[0].(type) {
	case jsontree.Number:
		isFraction := func(v jsontree.Value) bool { return strings.ContainsAny(jsontree.Text(v), ".eE") }
		return samples[max(slices.IndexFunc(samples, isFraction), 0)]
	case jsontree.Array:
		if elements := slices.Concat(only[jsontree.Array](samples)...); len(elements) > 0 {
			return jsontree.Array{merge(elements, union)}
		}
	case jsontree.Object:
		merged := jsontree.Object{}
		for _, f := range gather(only[jsontree.Object](samples), ownName) {
			if (union || len(f.values) >= len(samples)) && len(merged) < maxFields {
				merged = append(merged, jsontree.Member{Key: f.key, Value: merge(f.values, union)})
			}
		}
		return merged
	}
	return samples[0]
}

// SampleFor returns a sample that has the given shape, which came from [Of].
func SampleFor(shape jsontree.Value) jsontree.Value {
	switch v := shape.(type) {
	case jsontree.Array:
		if len(v) > 0 {
			return jsontree.Array{SampleFor(v[0])}
		}
	case jsontree.Object:
		sample := slices.Clone(v)
		for i := range sample {
			sample[i].Value = SampleFor(sample[i].Value)
		}
		return sample
	case jsontree.String:
		switch v {
		case "number":
			return jsontree.Int(0)
		case "boolean":
			return jsontree.Bool(false)
		}
	}
	return shape
}
