package dev.muster.serial;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.V17;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;

/**
 * Generates the {@link StructureCodec} of a type in a layout, as a hidden class. That happens at run time because a
 * savepoint brings layouts of its own. Reflection would be several times slower, and a chain of method handles keeps
 * the JIT compiler busy for many seconds. For {@code record Due(long time, String id)} it gives:
 *
 * <pre>{@code
 * void write(Object value, Bytes out) {
 *     int bitmap = writeBitmap(out);
 *     writeObject(out, bitmap, 0, ((Due) value).id);
 *     writeLong(out, bitmap, 1, ((Due) value).time);
 * }
 *
 * Object read(Bytes in) {
 *     int bitmap = readBitmap(in);
 *     String id = (String) readObject(in, bitmap, 0);
 *     long time = readLong(in, bitmap, 1);
 *     return new Due(time, id);
 * }
 * }</pre>
 */
final class CodecGenerator {
    private static final Type BASE = Type.getType(StructureCodec.class);
    private static final Type BYTES = Type.getType(Bytes.class);
    private static final Type OBJECT = Type.getType(Object.class);
    private static final Type INT = Type.INT_TYPE;
    private static final Type VOID = Type.VOID_TYPE;

    private final Class<?> type;
    private final Type owner;
    /** By position in the layout; null for one that the type has dropped. */
    private final @Nullable Field[] fields;

    private final ClassWriter generated = new ClassWriter(ClassWriter.COMPUTE_MAXS);

    private CodecGenerator(Class<?> type, @Nullable Field[] fields) {
        this.type = type;
        this.owner = Type.getType(type);
        this.fields = fields;
    }

    static Codec generate(Class<?> type, Layout layout) {
        try {
            @Nullable Field[] fields = new Field[layout.names().size()];
            @Nullable Codec[] codecs = new Codec[fields.length];
            for (int i = 0; i < fields.length; i++) {
                if (!layout.names().get(i).equals(FormerNames.DROPPED)) {
                    Field field = type.getDeclaredField(layout.names().get(i));
                    fields[i] = field;
                    codecs[i] =
                            Codec.ofField(field.getGenericType(), layout.parts().get(i), !type.isRecord());
                }
            }
            // As a nestmate it may use the type's private fields and constructor.
            Class<?> codec = MethodHandles.privateLookupIn(type, MethodHandles.lookup())
                    .defineHiddenClass(
                            new CodecGenerator(type, fields).classFile(),
                            true,
                            MethodHandles.Lookup.ClassOption.NESTMATE)
                    .lookupClass();
            return (Codec) codec.getConstructor(StructureCodec.Parts.class)
                    .newInstance(new StructureCodec.Parts(type, layout, codecs));
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(type.getName() + " cannot hold its stored form", e);
        }
    }

    private byte[] classFile() {
        String name = owner.getInternalName() + "$Codec";
        generated.visit(V17, ACC_PUBLIC | ACC_FINAL, name, null, BASE.getInternalName(), null);
        Method constructor = method(VOID, "<init>", Type.getType(StructureCodec.Parts.class));
        define(constructor, code -> {
            code.loadThis();
            code.loadArgs();
            code.invokeConstructor(BASE, constructor);
        });
        define(method(VOID, "write", OBJECT, BYTES), this::write);
        define(method(OBJECT, "read", BYTES), this::read);
        return generated.toByteArray();
    }

    private void define(Method method, Consumer<GeneratorAdapter> body) {
        GeneratorAdapter code = new GeneratorAdapter(ACC_PUBLIC, method, null, null, generated);
        body.accept(code);
        code.returnValue();
        code.endMethod();
    }

    private void write(GeneratorAdapter code) {
        int bitmap = bitmap(code, "writeBitmap", 1);
        for (int position = 0; position < fields.length; position++) {
            Field field = fields[position];
            if (field != null) {
                loadPlace(code, 1, bitmap, position);
                code.loadArg(0);
                code.checkCast(owner);
                code.getField(owner, field.getName(), Type.getType(field.getType()));
                code.invokeVirtual(BASE, method(VOID, "write" + suffix(field), BYTES, INT, INT, erased(field)));
            }
        }
    }

    private void read(GeneratorAdapter code) {
        int bitmap = bitmap(code, "readBitmap", 0);
        Map<String, Integer> locals = new HashMap<>();
        for (int position = 0; position < fields.length; position++) {
            Field field = fields[position];
            loadPlace(code, 0, bitmap, position);
            if (field == null) {
                code.invokeVirtual(BASE, method(VOID, "skip", BYTES, INT, INT));
                continue;
            }
            Type declared = Type.getType(field.getType());
            code.invokeVirtual(BASE, method(erased(field), "read" + suffix(field), BYTES, INT, INT));
            if (!field.getType().isPrimitive()) {
                code.checkCast(declared);
            }
            int local = code.newLocal(declared);
            code.storeLocal(local);
            locals.put(field.getName(), local);
        }
        code.newInstance(owner);
        code.dup();
        if (type.isRecord()) {
            constructRecord(code, locals);
        } else {
            constructClass(code, locals);
        }
    }

    private void constructRecord(GeneratorAdapter code, Map<String, Integer> locals) {
        RecordComponent[] components = type.getRecordComponents();
        Type[] parameters = Arrays.stream(components)
                .map(component -> Type.getType(component.getType()))
                .toArray(Type[]::new);
        for (int i = 0; i < components.length; i++) {
            Integer local = locals.get(components[i].getName());
            if (local != null) {
                code.loadLocal(local);
            } else {
                code.loadThis();
                code.push(i);
                code.invokeVirtual(BASE, method(OBJECT, "missing", INT));
                code.unbox(parameters[i]);
            }
        }
        code.invokeConstructor(owner, method(VOID, "<init>", parameters));
    }

    private void constructClass(GeneratorAdapter code, Map<String, Integer> locals) {
        code.invokeConstructor(owner, method(VOID, "<init>"));
        locals.forEach((field, local) -> {
            code.dup();
            code.loadLocal(local);
            code.putField(owner, field, code.getLocalType(local));
        });
    }

    /** Passes the buffer to a method, and gives the local variable that holds its result. */
    private static int bitmap(GeneratorAdapter code, String name, int bufferArgument) {
        code.loadThis();
        code.loadArg(bufferArgument);
        code.invokeVirtual(BASE, method(INT, name, BYTES));
        int bitmap = code.newLocal(INT);
        code.storeLocal(bitmap);
        return bitmap;
    }

    /** Loads the receiver and the arguments that all of the methods for one field begin with. */
    private static void loadPlace(GeneratorAdapter code, int bufferArgument, int bitmap, int position) {
        code.loadThis();
        code.loadArg(bufferArgument);
        code.loadLocal(bitmap);
        code.push(position);
    }

    private static Type erased(Field field) {
        return field.getType().isPrimitive() ? Type.getType(field.getType()) : OBJECT;
    }

    /** Ends the names of the methods for a field, as in {@code readLong}. */
    private static String suffix(Field field) {
        String name = field.getType().isPrimitive() ? field.getType().getName() : "object";
        return Character.toUpperCase(name.charAt(0)) + name.substring(1);
    }

    private static Method method(Type result, String name, Type... parameters) {
        return new Method(name, result, parameters);
    }
}
