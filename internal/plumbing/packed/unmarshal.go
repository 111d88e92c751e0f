package packed

import (
	"bytes"
	"encoding/binary"
	"errors"
	"reflect"
)

// Unmarshal replaces a value with one from Marshal. After an error the value is unchanged.
// Its byte slices share memory with data.
func Unmarshal[T any](data []byte, v *T) error {
	digest, err := layout[T]()
	if err != nil {
		return err
	}
	rest, same := bytes.CutPrefix(data, []byte(digest))
	if !same {
		return errors.New("packed from another type")
	}
	var decoded T
	d := decoder{rest: rest}
	if d.decode(reflect.ValueOf(&decoded).Elem()); d.damaged || len(d.rest) > 0 {
		return errors.New("the packed value is damaged")
	}
	*v = decoded
	return nil
}

// A decoder reads zeros from the first damage on.
type decoder struct {
	rest    []byte
	damaged bool
}

func (d *decoder) decode(v reflect.Value) {
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(read(d, binary.Uvarint) != 0)
	case reflect.String:
		v.SetString(string(d.take(d.length())))
	case reflect.Pointer:
		if read(d, binary.Uvarint) != 0 {
			v.Set(reflect.New(v.Type().Elem()))
			d.decode(v.Elem())
		}
	case reflect.Struct:
		for i := range v.NumField() {
			d.decode(v.Field(i))
		}
	case reflect.Slice:
		n := d.length()
		if n > 0 && isBytes(v) {
			v.SetBytes(d.take(n))
			return
		}
		v.Grow(n)
		v.SetLen(n)
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			d.decode(v.Index(i))
		}
	default:
		if v.CanInt() {
			v.SetInt(read(d, binary.Varint))
		} else {
			v.SetUint(read(d, binary.Uvarint))
		}
	}
}

func read[N int64 | uint64](d *decoder, varint func([]byte) (N, int)) N {
	number, size := varint(d.rest)
	if size <= 0 {
		*d = decoder{damaged: true}
		return 0
	}
	d.rest = d.rest[size:]
	return number
}

// length is at most the bytes that are left, as every element takes one or more.
func (d *decoder) length() int {
	n := read(d, binary.Uvarint)
	if n > uint64(len(d.rest)) {
		*d = decoder{damaged: true}
		return 0
	}
	return int(n)
}

// take leaves no spare capacity, so that an append cannot write over what follows.
func (d *decoder) take(n int) []byte {
	taken := d.rest[:n:n]
	d.rest = d.rest[n:]
	return taken
}
