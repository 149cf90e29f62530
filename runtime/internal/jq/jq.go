// Package jq runs a caller's jq program on data. The program sees nothing else:
// no file, module, environment or further input.
package jq

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/itchyny/gojq"

	"github.com/itda-go/itda/runtime/internal/isolate"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/text"
)

const (
	maxProgram = 4096
	maxOutput  = 16 << 20
	maxTime    = 5 * time.Second
	maxMessage = 300
)

type task struct {
	Program string
	Data    any
}

type outcome struct {
	Outputs  string // a JSON list
	Failure  string
	TooLarge bool
}

var job = isolate.Job[outcome]{Name: "jq", Time: maxTime, Do: evaluate}

func init() { job.Serve() }

// Check returns an error if program could not run on any data.
func Check(program string) error {
	if len(program) > maxProgram {
		return types.Errorf(types.BadRequest, "the jq program is longer than %d bytes", maxProgram).Fix("shorten it")
	}
	if _, err := compile(program); err != nil {
		return types.Errorf(types.BadRequest, "the jq program is not valid: %s", text.Line(err.Error(), maxMessage)).
			Fix("correct it; an example is map(select(.state == \"open\")) | length")
	}
	return nil
}

func compile(program string) (*gojq.Code, error) {
	query, err := gojq.Parse(program)
	if e, ok := errors.AsType[*gojq.ParseError](err); ok {
		return nil, fmt.Errorf("%w at byte %d", e, e.Offset)
	} else if err != nil {
		return nil, err
	}
	return gojq.Compile(query)
}

// Run returns the one output of program on data, or else a list of its outputs.
func Run(ctx context.Context, program string, data jsontree.Value) (jsontree.Value, error) {
	const doLess = "check it for a loop with no end, or give it less data with fields or fewer pages"
	input := jsontree.Object{{Key: "Program", Value: jsontree.String(program)}, {Key: "Data", Value: data}}
	out, err := job.Run(ctx, jsontree.Encode(input))
	switch {
	case errors.Is(err, isolate.ErrTime):
		return nil, types.Errorf(types.BadRequest, "the jq program ran for more than %v", maxTime).Fix(doLess)
	case errors.Is(err, isolate.ErrMemory), errors.Is(err, isolate.ErrCrashed):
		const tooMuch = "the jq program nests too deep or needs more than %d MiB of memory"
		return nil, types.Errorf(types.BadRequest, tooMuch, isolate.MaxMemory>>20).Fix(doLess)
	case err != nil:
		return nil, err
	case out.TooLarge:
		return nil, types.Errorf(types.BadRequest, "the jq program gives more than %d MiB", maxOutput>>20).Fix(doLess)
	case out.Failure != "":
		return nil, types.Errorf(types.BadRequest, "the jq program failed: %s", out.Failure).
			Fix("correct it; its input is data, which is %s", text.Line(outline(data), maxMessage))
	}
	outputs, err := jsontree.Parse([]byte(out.Outputs))
	if err != nil {
		return nil, types.Errorf(types.BadRequest, "the jq program gives too much: %w", err).Fix(doLess)
	}
	if list, _ := outputs.(jsontree.Array); len(list) == 1 {
		return list[0], nil
	}
	return outputs, nil
}

// outline says enough of v's shape to write a program for it.
func outline(v jsontree.Value) string {
	switch v := v.(type) {
	case jsontree.Object:
		return "{" + strings.Join(v.Keys(), ", ") + "}"
	case jsontree.Array:
		if len(v) == 0 {
			return "[]"
		}
		return "[" + outline(v[0]) + ", …]"
	}
	return jsontree.Kind(v)
}

func evaluate(input []byte) outcome {
	decoder := json.NewDecoder(bytes.NewReader(input))
	decoder.UseNumber() // an id keeps every digit
	var t task
	if err := decoder.Decode(&t); err != nil {
		return failed(err)
	}
	code, err := compile(t.Program)
	if err != nil {
		return failed(err)
	}
	list := []byte("[")
	for outputs := code.Run(t.Data); ; {
		output, more := outputs.Next()
		err, _ := output.(error)
		if !more || isPlainHalt(err) {
			return outcome{Outputs: strings.TrimSuffix(string(list), ",") + "]"}
		}
		if err != nil {
			return failed(err)
		}
		encoded, _ := gojq.Marshal(output) // it takes all that a program can give
		if len(list)+len(encoded) > maxOutput {
			return outcome{TooLarge: true}
		}
		list = append(append(list, encoded...), ',')
	}
}

func isPlainHalt(err error) bool {
	halt, ok := errors.AsType[*gojq.HaltError](err)
	return ok && halt.Value() == nil
}

func failed(err error) outcome { return outcome{Failure: text.Line(err.Error(), maxMessage)} }
