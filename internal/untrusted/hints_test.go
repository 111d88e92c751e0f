package untrusted

import (
	"go/ast"
	"go/parser"
	"go/token"
	"strings"
	"testing"
)

// A word with no hint would never be judged, and the value beside it would go unmasked.
func TestEverySuspectWordHasAHint(t *testing.T) {
	file, err := parser.ParseFile(token.NewFileSet(), "secret_names.go", nil, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	tried := 0
	for node := range ast.Preorder(file) {
		literal, isLiteral := node.(*ast.BasicLit)
		if !isLiteral {
			continue
		}
		if word := strings.Trim(literal.Value, `"`); suspectWord([]byte(word), "") != innocent {
			if tried++; !hasNameHint(word) || !hasNameHint("MY_"+strings.ToUpper(word)+"2") {
				t.Errorf("nameHints has nothing of %q", word)
			}
		}
	}
	if tried == 0 {
		t.Error("the words of suspectWord are no longer in this file")
	}
}
