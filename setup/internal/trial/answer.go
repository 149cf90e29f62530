package trial

import (
	"slices"
	"strings"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/text"
)

var (
	isErrorField   = text.Set(`error errors err exception fault errmsg errormessage errorcode errordescription`)
	isEnvelopeWord = text.Set(`message msg detail code status statuscode ok success reason documentationurl
		requestid timestamp path`)
)

// CheckHoldsData returns an error if a JSON answer is nothing, or nothing but a failure.
func CheckHoldsData(data jsontree.Value) error {
	if slices.Contains([]string{"", "{}", "[]"}, jsontree.Text(data)) {
		return types.Errorf(types.EmptyAnswer, "it answers with nothing").Fix("check it with inputs that find something")
	}
	return checkNoFailure(data)
}

// checkNoFailure returns an error if an answer that came as a success only reports a failure.
func checkNoFailure(data jsontree.Value) error {
	object, _ := data.(jsontree.Object)
	fails := false
	for _, m := range object {
		key := text.Fold(m.Key)
		said := strings.ToLower(jsontree.Text(m.Value))
		isEmpty := slices.Contains([]string{"", "{}", "[]", "false", "0"}, said)
		switch {
		case isErrorField(key):
			fails = fails || !isEmpty
		case !isEnvelopeWord(key) && !isEmpty:
			return nil
		case key == "ok" || key == "success":
			fails = fails || said == "false"
		case key == "status":
			fails = fails || said == "error" || strings.HasPrefix(said, "fail")
		}
	}
	if fails {
		return types.Errorf(types.SiteRejected, "it answers with only an error").Fix("check its path and inputs")
	}
	return nil
}
