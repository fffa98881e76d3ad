// The compiler object, and the functions that make objects by their classes.

#include "assembly/assembly.h"
#include "dxcompiler/bitcode/reader.h"
#include "dxcompiler/blobs.h"
#include "dxcompiler/compilation.h"
#include "dxcompiler/spirv.h"

namespace sheen::dxcompiler {
namespace {

/// Nothing if the object is none that can be listed.
std::optional<std::string> listing_of(std::string_view object) {
    if (is_spirv(object)) {
        return read_spirv(object) ? std::optional(assembly::disassemble(direct3d::words_of(object))) : std::nullopt;
    }
    const std::optional<direct3d::Parts> parts = direct3d::read_container(object);
    const std::unique_ptr<DxilProgram> program = parts ? read_dxil(*parts) : nullptr;
    if (!program) {
        return std::nullopt;
    }
    return format_text("; {}_6_{}\n\n{}", program->profile.prefix(), program->profile.minor_version(),
                       list_module(program->module));
}

template <typename Item>
bool is_missing(const Item* items, uint32_t count) {
    return items == nullptr && count != 0;
}

/// Threads may share it.
class SheenCompiler final : public com::Object<SheenCompiler, Compiler, FirstCompiler, Version> {
public:
    Status compile(const Buffer* source, const wchar_t* const* arguments, uint32_t count, IncludeHandler* includes,
                   const Guid& wanted, void** result) override {
        return produce(wanted, result, [&](Reference<Unknown>& made) {
            if (source != nullptr && !is_missing(arguments, count)) {
                made = run_compiler(text_of(com::bytes_at(source->data, source->size), source->code_page),
                                    {arguments, count}, includes, shared_work_);
            }
            return Status::InvalidArgument;
        });
    }

    Status disassemble(const Buffer* object, const Guid& wanted, void** result) override {
        return produce(wanted, result, [&](Reference<Unknown>& made) {
            if (object == nullptr) {
                return Status::InvalidArgument;
            }
            if (std::optional<std::string> listing = listing_of(com::bytes_at(object->data, object->size))) {
                std::vector<Output> outputs;
                outputs.push_back({OutputKind::Disassembly, utf8_blob(std::move(*listing))});
                made = make_result(Status::Ok, std::move(outputs));
            }
            return Status::Failed;
        });
    }

    Status compile_blob(Blob* source, const wchar_t* name, const wchar_t* entry, const wchar_t* profile,
                        const wchar_t* const* arguments, uint32_t count, const Define* defines, uint32_t define_count,
                        IncludeHandler* includes, OperationResult** result) override {
        return produce(result, [&](Reference<OperationResult>& made) {
            if (source == nullptr || is_missing(arguments, count) || is_missing(defines, define_count)) {
                return Status::InvalidArgument;
            }
            const auto list = build_arguments(name, entry, profile, {arguments, count}, {defines, define_count});
            made = run_compiler(text_of(*source), {list->arguments(), list->count()}, includes, shared_work_);
            return Status::Ok;
        });
    }

    Status preprocess_blob(Blob* source, const wchar_t* name, const wchar_t* const* arguments, uint32_t count,
                           const Define* defines, uint32_t define_count, IncludeHandler* includes,
                           OperationResult** result) override {
        if (is_missing(arguments, count)) {
            return Status::InvalidArgument;
        }
        return com::guarded([&] {
            std::vector<const wchar_t*> all(arguments, arguments + count);
            all.push_back(L"-P");
            return compile_blob(source, name, nullptr, nullptr, all.data(), count + 1, defines, define_count, includes,
                                result);
        });
    }

    Status disassemble_blob(Blob* object, EncodedBlob** text) override {
        return produce(text, [&](Reference<EncodedBlob>& made) {
            if (object == nullptr) {
                return Status::InvalidArgument;
            }
            std::optional<std::string> listing = listing_of(bytes_in(*object));
            if (listing) {
                made = utf8_blob(std::move(*listing));
            }
            return listing ? Status::Ok : Status::Failed;
        });
    }

    /// That of the DXC whose flags and whose validator's rules sheen follows.
    Status version(uint32_t* major_number, uint32_t* minor_number) override {
        if (major_number == nullptr || minor_number == nullptr) {
            return Status::InvalidArgument;
        }
        *major_number = 1;
        *minor_number = 8;
        return Status::Ok;
    }

    Status build_flags(uint32_t* flags) override {
        if (flags == nullptr) {
            return Status::InvalidArgument;
        }
        *flags = 0;
        return Status::Ok;
    }

private:
    driver::SharedWork shared_work_;
};

Reference<Unknown> make_object_of(const Guid& wanted_class) {
    if (wanted_class == class_id::compiler) {
        return Reference<Compiler>(com::make<SheenCompiler>());
    }
    if (wanted_class == class_id::utilities) {
        return make_utilities();
    }
    if (wanted_class == class_id::argument_list) {
        return make_argument_list();
    }
    if (wanted_class == class_id::container_reader) {
        return make_container_reader();
    }
    return {};
}

}  // namespace

SHEEN_COM_API DxcCreateInstance(const Guid& wanted_class, const Guid& wanted, void** object) {
    return produce(wanted, object, [&](Reference<Unknown>& made) {
        made = make_object_of(wanted_class);
        return Status::NoSuchClass;
    });
}

SHEEN_COM_API DxcCreateInstance2(Allocator* /*allocator*/, const Guid& wanted_class, const Guid& wanted,
                                 void** object) {
    return DxcCreateInstance(wanted_class, wanted, object);
}

}  // namespace sheen::dxcompiler
