// The grammar says nothing of effects. This overlay does, for the generic instructions that are worth optimising.

#include "ir/opcode.h"

namespace sheen::ir {

Traits generic_traits(spv::Op opcode) {
    using enum spv::Op;

    if (opcode >= GroupNonUniformElect && opcode <= GroupNonUniformQuadSwap) {
        return Trait::Convergent;
    }
    if (opcode >= ImageSparseSampleImplicitLod && opcode <= ImageSparseDrefGather) {
        return {Trait::Convergent, Trait::MayTrap};
    }
    if (opcode >= RayQueryGetRayTMinKHR && opcode <= RayQueryGetIntersectionWorldToObjectKHR) {
        return {Trait::Reads, Trait::MayTrap};
    }

    switch (opcode) {
    case ConstantCompositeReplicateEXT:
    case SpecConstantCompositeReplicateEXT:
    case CompositeConstructReplicateEXT:
    case ConstantSizeOfEXT:
    case ConstantDataKHR:
    case CooperativeMatrixLengthNV:
    case PtrAccessChain:
    case UntypedAccessChainKHR:
    case UntypedInBoundsAccessChainKHR:
    case ConvertPtrToU:
    case ConvertUToPtr:
    case ConvertUToAccelerationStructureKHR:
    case ImageSparseTexelsResident:
    case SDot:
    case UDot:
    case SUDot:
    case SDotAccSat:
    case UDotAccSat:
    case SUDotAccSat:
    case FDot2MixAcc32VALVE:
    case FDot2MixAcc16VALVE:
    case FDot4MixAcc32VALVE:
    case ExpectKHR:
    case CooperativeMatrixLengthKHR:
    case CreateTensorLayoutNV:
    case CreateTensorViewNV:
    case TensorLayoutSetBlockSizeNV:
    case TensorLayoutSetClampValueNV:
    case TensorLayoutSetDimensionNV:
    case TensorLayoutSetStrideNV:
    case TensorLayoutSliceNV:
    case TensorViewSetClipNV:
    case TensorViewSetDimensionNV:
    case TensorViewSetStrideNV:
        return {};

    case SubgroupBallotKHR:
    case SubgroupFirstInvocationKHR:
    case SubgroupAllKHR:
    case SubgroupAnyKHR:
    case SubgroupAllEqualKHR:
    case SubgroupReadInvocationKHR:
    case GroupNonUniformRotateKHR:
    case GroupNonUniformQuadAllKHR:
    case GroupNonUniformQuadAnyKHR:
    case CooperativeMatrixMulAddKHR:
        return Trait::Convergent;

    case CooperativeVectorLoadNV:
    case CooperativeVectorMatrixMulNV:
    case CooperativeVectorMatrixMulAddNV:
    case ImageSparseRead:
    case RayQueryGetIntersectionTypeKHR:
    case RayQueryGetIntersectionTriangleVertexPositionsKHR:
        return {Trait::Reads, Trait::MayTrap};

    case IsHelperInvocationEXT:
    case CooperativeMatrixLoadKHR:
        return {Trait::Reads, Trait::Convergent, Trait::MayTrap};

    default:
        return {Trait::Reads, Trait::Writes, Trait::Convergent};
    }
}

}  // namespace sheen::ir
