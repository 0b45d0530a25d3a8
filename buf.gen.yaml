version: v2
clean: true
plugins:
  - local: protoc-gen-es
    out: packages/rpc/src/gen
    opt: [target=ts, import_extension=ts, valid_types=protovalidate_required]
