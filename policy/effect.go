package policy

import (
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/spec"
)

// EffectOf returns the effect of [ClassifyAction].
func EffectOf(op *spec.Operation) types.Effect { return ClassifyAction(op).Effect }

// IsRead reports whether op, as declared, is a read.
func IsRead(op *spec.Operation) bool { return EffectOf(op) == types.Read }
