// Package packed encodes plain Go values for disposable caches. Fields go by position, and
// nothing is prepared for a type, because a process that encodes one value and exits spends
// more on a general codec's preparation than on the value.
//
// It takes booleans, integers, strings, slices, arrays, pointers and structs of exported or
// embedded fields, in types that do not contain themselves. An empty slice comes back nil.
package packed

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"sync"

	"github.com/cespare/xxhash/v2"
)

// Marshal encodes a value, after a digest of its type's layout.
func Marshal[T any](v *T) ([]byte, error) {
	digest, err := layout[T]()
	if err != nil {
		return nil, err
	}
	return encode(append(make([]byte, 0, 256), digest...), reflect.ValueOf(v).Elem()), nil
}

// layouts holds the digests by type, for a process that packs many values.
var layouts sync.Map

// layout digests the names, kinds and order of a type's fields, so that a build with other
// fields refuses a value rather than misreads it.
func layout[T any]() (string, error) {
	t := reflect.TypeFor[T]()
	if known, found := layouts.Load(t); found {
		return known.(string), nil
	}
	digest := xxhash.New()
	if err := describe(digest, t); err != nil {
		return "", err
	}
	sum := string(digest.Sum(nil))
	layouts.Store(t, sum)
	return sum, nil
}

func describe(digest *xxhash.Digest, t reflect.Type) error {
	write := func(s string) { _, _ = digest.WriteString(s) } // a digest takes anything
	write("(")
	defer write(")")
	write(t.Kind().String())
	switch kind := t.Kind(); {
	case kind == reflect.Bool, kind == reflect.String, reflect.Int <= kind && kind <= reflect.Uint64:
		return nil
	case kind == reflect.Array:
		write(strconv.Itoa(t.Len()))
		return describe(digest, t.Elem())
	case kind == reflect.Slice, kind == reflect.Pointer:
		return describe(digest, t.Elem())
	case kind != reflect.Struct || t.NumField() == 0:
		return fmt.Errorf("cannot pack a %s", t)
	}
	for i := range t.NumField() {
		field := t.Field(i)
		if !field.IsExported() && (!field.Anonymous || field.Type.Kind() != reflect.Struct) {
			return fmt.Errorf("cannot pack the private field %s of %s", field.Name, t)
		}
		write(field.Name)
		if err := describe(digest, field.Type); err != nil {
			return err
		}
	}
	return nil
}

func encode(out []byte, v reflect.Value) []byte {
	switch v.Kind() {
	case reflect.Bool:
		return appendFlag(out, v.Bool())
	case reflect.String:
		return append(binary.AppendUvarint(out, uint64(v.Len())), v.String()...)
	case reflect.Pointer:
		if out = appendFlag(out, !v.IsNil()); !v.IsNil() {
			out = encode(out, v.Elem())
		}
	case reflect.Struct:
		for i := range v.NumField() {
			out = encode(out, v.Field(i))
		}
	case reflect.Slice:
		if out = binary.AppendUvarint(out, uint64(v.Len())); isBytes(v) {
			return append(out, v.Bytes()...)
		}
		out = slices.Grow(out, v.Len()*int(v.Type().Elem().Size())/2) // about what it will take
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			out = encode(out, v.Index(i))
		}
	default:
		if v.CanInt() {
			return binary.AppendVarint(out, v.Int())
		}
		return binary.AppendUvarint(out, v.Uint())
	}
	return out
}

func appendFlag(out []byte, set bool) []byte {
	if set {
		return append(out, 1)
	}
	return append(out, 0)
}

func isBytes(slice reflect.Value) bool { return slice.Type().Elem().Kind() == reflect.Uint8 }
