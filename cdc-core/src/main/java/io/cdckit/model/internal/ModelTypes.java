package io.cdckit.model.internal;

import java.lang.reflect.Type;
import java.util.Map;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.typeinfo.TypeInfoFactory;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;

/** Flink's type information for the model's classes, which keeps them away from Kryo. */
public final class ModelTypes {
    private ModelTypes() {}

    /** Whether {@link #of} knows the class. */
    public static boolean covers(Class<?> type) {
        return Stored.find(type).isPresent();
    }

    /** The type information of one of the model's classes. */
    public static <T> TypeInformation<T> of(Class<T> type) {
        return new Info<>(Stored.of(type).type());
    }

    /** What the model's classes name in their {@code TypeInfo} annotation. */
    public static final class Factory extends TypeInfoFactory<Object> {
        @Override
        @SuppressWarnings("unchecked")
        public TypeInformation<Object> createTypeInfo(
                Type type, Map<String, TypeInformation<?>> parameters) {
            return of((Class<Object>) type);
        }
    }

    private static final class Info<T> extends TypeInformation<T> {
        private static final long serialVersionUID = 1L;

        private final Class<T> type;

        Info(Class<T> type) {
            this.type = type;
        }

        @Override
        public TypeSerializer<T> createSerializer(SerializerConfig config) {
            return new ModelSerializer<>(Stored.inFlink(type));
        }

        /** Flink 1.20 calls this one, and Flink 2 no longer declares it. */
        @SuppressWarnings("unused")
        public TypeSerializer<T> createSerializer(ExecutionConfig config) {
            return new ModelSerializer<>(Stored.inFlink(type));
        }

        @Override
        public Class<T> getTypeClass() {
            return type;
        }

        @Override
        public boolean isBasicType() {
            return false;
        }

        @Override
        public boolean isTupleType() {
            return false;
        }

        @Override
        public int getArity() {
            return 1;
        }

        @Override
        public int getTotalFields() {
            return 1;
        }

        @Override
        public boolean isKeyType() {
            return false;
        }

        @Override
        public boolean canEqual(Object other) {
            return other instanceof Info<?>;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Info<?> info && type == info.type;
        }

        @Override
        public int hashCode() {
            return type.getName().hashCode();
        }

        @Override
        public String toString() {
            return type.getSimpleName();
        }
    }
}
